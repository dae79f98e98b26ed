# For a chat model whose server keeps the start of a prompt, so that each question may go alone.
extends: jev
questions:
  denies: null
  where: null
  next: null
name_places: false
rounds: 2
hopeless: 0.1
share_requests: false
