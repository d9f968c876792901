name: Something went wrong
description: Bleedout did the wrong thing, or its self-test failed.
body:
  - type: textarea
    id: happened
    attributes:
      label: What happened?
      description: Say what you did, what you expected, and what Bleedout did instead. A picture of the card helps.
    validations:
      required: true
  - type: textarea
    id: self-test
    attributes:
      label: The self-test's report
      description: >-
        As the GM, open Configure Settings > Bleedout > Self-test, press **Copy the report**, and
        paste it here. It gives your versions, game system and active modules. It holds no token,
        and no name from your world. If the self-test won't run, say so here instead.
      render: text
    validations:
      required: true
  - type: textarea
    id: doctor
    attributes:
      label: If the daemon won't connect
      description: >-
        Paste what `bleedout doctor` prints. It shows folders on your computer, so read it first.
        Never post your token.
      render: text
