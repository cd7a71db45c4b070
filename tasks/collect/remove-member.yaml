name: remove a member
isolated: true
draw:
  name: [Bruno Quill, Imogen Quill, Carmen Okafor, Ada Okafor]
do:
  - Open Members, click Remove next to {name} and confirm.
validate:
  - page: members.every((member) => member.name !== vars.name)
  - page: members.length === 23
