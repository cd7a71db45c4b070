# Variables that belong together are drawn together.
name: look up a phone number
isolated: true
draw:
  member:
    - { name: Ada Quill, phone: 555-0110 }
    - { name: Dev Okafor, phone: 555-0137 }
    - { name: Noor Lindqvist, phone: 555-0161 }
    - { name: Imogen Thackeray, phone: 555-0176 }
do:
  - Open Members, search for {name} and tell me their phone number.
validate:
  - answer: "{phone}"
