# Uses a row's own button, and answers the browser's question. Try it with: handeye demo tasks/remove-member.yaml
name: remove a member
vars: { name: Carmen Okafor }
do:
  - Open Members, click Remove next to {name} and confirm.
check:
  - see: "{name} was removed"
