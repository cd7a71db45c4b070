# Structured steps. Try it with: handeye demo tasks/add-member.yaml
name: add a member
vars: { name: Zoë Marchetti, plan: Life }
do:
  - click: Members
  - click: Add member
  - fill: { Name: "{name}", Email: zoe@example.test, Plan: "{plan}", Joined: 3 April 2027 }
  - tick: Swim test passed
  - click: Save
check:
  - see: "{name} was saved: {plan} plan, joined 2027-04-03"
