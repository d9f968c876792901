name: A self-test report
description: Even a report in which everything passed shows which Foundry versions and game systems work.
title: "Self-test: "
body:
  - type: textarea
    id: self-test
    attributes:
      label: The self-test's report
      description: >-
        As the GM, open Configure Settings > Bleedout > Self-test, press **Copy the report**, and
        paste it here. It holds no token, and no name from your world.
      render: text
    validations:
      required: true
