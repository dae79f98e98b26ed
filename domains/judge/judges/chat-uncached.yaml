# For a chat model that bills each prompt in full, so that questions share a request.
extends: chat
share_requests: true
