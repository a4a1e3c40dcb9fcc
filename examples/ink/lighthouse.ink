VAR oil = false
A ship is out in the storm, and the lamp is dark.
-> stairs

=== stairs ===
* [Fetch the oil]
  ~ oil = true
  -> stairs
* [Climb to the lamp] -> lamp

=== lamp ===
The door slams behind you.
* {oil} [Light the lamp]
  The ship turns away from the rocks.
  -> END
