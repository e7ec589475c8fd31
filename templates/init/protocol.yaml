# Edit this file, then run `protocol gen`. In CI, run `protocol check`.
format: 1
name: my-protocol
version: 0.1.0

# Your code that handles these messages, for `protocol impact` to scan.
# consumers: ["../src/**/*.ts"]

# What the server knows, besides the event, when it turns an event into a wire message.
context: { threadId: string }

# How a client finds the thread that a message belongs to.
scopes: { thread: params.threadId }

types:
  Message:
    description: One thing that was said.
    fields:
      role: { enum: [user, agent] }
      text: string
      model?: string # a name that ends in ? may be absent

# What the engine emits. Each event says whether it is stored and how it reaches the wire.
events:
  message_added:
    payload: { message: Message }
    persistence: durable # or transient
    projection: message/added # or none; fields are matched by name

# What the server sends. Each message says where a client routes it.
serverNotifications:
  message/added:
    params: { threadId: string, message: Message }
    scope: thread # or global

clientRequests:
  message/send:
    params: { threadId: string, text: string }
    result: { accepted: boolean }
