# Works in a desktop program. Try it with: handeye run tasks/desktop/issue-a-locker.yaml --virtual
name: issue a locker
launch: ./lockers.py
vars: { name: Zoë Marchetti, floor: Attic }
do:
  - fill: { Name: "{name}", Town: Leeds, Floor: "{floor}" }
  - click: Save
check:
  - see: "The locker was saved: {floor}"
