# The demo site keeps its data in the tab, so each rollout has a club of its own, and a validator reads the page.
name: add a member
isolated: true
draw:
  name: [Zoë Marchetti, Tomasz Wren, Priya Holloway, Ines Calloway]
  email: { pattern: "????##@example.test" }
  plan: [Annual, Student, Life]
  joined: { from: 2025-01-01, to: 2027-12-31 }
do:
  - Open Members and click Add member.
  - fill: { Name: "{name}", Email: "{email}", Plan: "{plan}", Joined: "{joined}" }
  - Click Save.
validate:
  - page: members.some((member) => ["name", "email", "plan", "joined"].every((key) => member[key] === vars[key]))
