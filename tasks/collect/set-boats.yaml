# The club has 12 boats at first. A draw of 12 would pass before the run, and is drawn again.
name: change the number of boats
isolated: true
draw:
  boats: { from: 1, to: 40 }
do:
  - Go to Settings, set Boats on the water to {boats} and click Apply.
validate:
  - page: settings.boats == vars.boats && settings.week === "Monday"
