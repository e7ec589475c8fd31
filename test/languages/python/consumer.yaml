format: 1
name: chat
wire:
  envelope: { sentAtMs?: integer }
scopes: { thread: params.threadId, job: params.job.id }
tags: { notice: Shown beside the conversation. }

types:
  Status: { enum: [running, done], open: true }
  Text: { fields: { text: string } }
  Item:
    tag: type
    open: true
    variants:
      agentMessage: Text
      command: { exitCode: integer | null, status: Status }
  Verdict:
    open: true
    oneOf:
      - { const: allow }
      - { fields: { refuse: { fields: { why: string } } }, additionalProperties: false }
  Settings:
    fields:
      mustOrNull: string | null
      mayOmit?: string
      mayOrNull?: string | null
      apiKey?: { type: string, secret: true }
      count?: { type: integer, minimum: 0 }
      level?: number
      on?: boolean
      span?: { type: array, prefixItems: [string, integer], minItems: 2, maxItems: 2 }
      anything?: unknown
  Tree: { fields: { children: "Tree[]" } }
  Counts: { type: object, additionalProperties: integer }
  Either: { oneOf: [{ fields: { k: { const: a }, text: string } }, { fields: { k: { const: b } } }] }

events:
  counted: { payload: Counts, persistence: durable, projection: none }
  either: { payload: Either, persistence: durable, projection: none }
  said: { payload: Text, persistence: durable, projection: none, aliases: [spoke] }

serverNotifications:
  item/completed: { params: { threadId: string, item: Item }, scope: thread, aliases: [itemDone] }
  job/done: { params: { job: { fields: { id: integer } } }, scope: job }
  warning: { params: { threadId?: string | null, message: string }, scope: thread, tags: [notice] }

clientRequests:
  settings/write: { params: Settings, result: { revision: integer }, aliases: [configure] }
  verdict/read: { result: Verdict }
