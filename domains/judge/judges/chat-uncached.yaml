# For a chat model that bills each prompt in full, so that questions share a request.
# A passage that several items need is paid for once, so each item can read more.
extends: chat
questions:
  meets: "Going only by what {answer} shows, does the answer meet this criterion: {criterion}"
first: 4
takes: 4
hopeless: 0
share_requests: true
