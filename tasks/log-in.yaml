# Uses a secret. Try it with: CLUB_PASSWORD=some-long-word handeye demo tasks/log-in.yaml
name: log in and change the settings
secrets: { password: CLUB_PASSWORD }
do:
  - click: Account
  - Log in as coxswain with the password {password}
  - Go to Settings, set Boats on the water to 27, choose Sunday and click Apply.
check:
  - see: 27 boats, weeks start on Sunday
