format: 1
name: golden
version: 1.0.0
wire:
  optIn: { request: initialize, path: params.experimental }
generate:
  targets: [typescript, tests, schema, docs, rust, python]
context: { threadId: string }
scopes: { thread: params.threadId }

types:
  Status: { enum: [in_progress, completed], open: true }
  Item:
    description: A tagged union that later versions may extend.
    tag: type
    open: true
    variants:
      message: { text: string }
      command: { argv: "string[]", exitCode?: { type: integer, format: int32 } }
  Approval:
    tag: decision
    variants:
      accept: {}
      decline: { reason?: string | null }
  Sandbox:
    oneOf:
      - { const: none }
      - { fields: { readOnly: "string[]" }, additionalProperties: false }

events:
  item_completed:
    payload: { item: Item, status: Status, duration_ms?: integer }
    persistence: durable
    projection: item/completed

serverNotifications:
  item/completed:
    params: { threadId: string, item: Item, status: Status, durationMs?: { type: integer, experimental: true } }
    scope: thread

clientRequests:
  initialize:
    params: { experimental?: boolean, sandbox: Sandbox }
    result: { offset: { type: integer, format: uint64, bigint: true } }

serverRequests:
  approve:
    params: { threadId: string }
    result: Approval
    scope: thread
    wait: block
