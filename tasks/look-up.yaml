# Reads named fields. Try it with: handeye demo tasks/look-up.yaml
name: look up a member
vars: { name: Noor Lindqvist }
do:
  - Open Members, search for {name} and open her record.
extract: { email: the email address, phone: the phone number }
