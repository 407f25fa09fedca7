"""What users do with scores and a library: the steps that commands, routes and jobs call."""
