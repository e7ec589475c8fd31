/** The input of a project that has every kind of generated test, and Prettier options that are not the defaults. */
export const testsProject = {
  definition: String.raw`
  context: { threadId: string }
  scopes: { thread: params.threadId }
  tags: { notice: Shown beside the conversation. }
  types:
    Item:
      tag: type
      open: true
      variants:
        text: { text: string }
        list: { items: "Item[]" }
    Inner: { fields: { level: { enum: [low], open: true }, "beta?": { type: string, experimental: true } } }
  events:
    guardian_warning: { payload: { warning_text: string }, persistence: transient, projection: guardianWarning }
    item_done: { payload: { item: Item }, persistence: manual, projection: { to: [guardianWarning], manual: true } }
    kept: { persistence: durable, projection: none }
  serverNotifications:
    guardianWarning:
      params: { threadId: string, warningText: string }
      scope: thread
      tags: [notice]
      aliases: [oldWarning]
    "it's \"odd\" */ \\":
      params: { threadId?: string | null, __proto__: string, constructor?: integer, items: "Item[]" }
      scope: thread
    nested:
      params: { mode: { enum: [fast], open: true }, inner: "Inner[] | null" }
      scope: global
  clientNotifications:
    initialized: {}
  clientRequests:
    start:
      params?: { code: { type: string, pattern: "^(?=.*q)[a-z]{3}$" }, level?: { enum: [low], open: true } }
      examples: [{ code: aqa }]
      result: Item | null
  serverRequests:
    ask: { params: { threadId: string }, result: { yes: boolean }, scope: thread, wait: block }
`,
  files: { ".prettierrc": '{ "semi": false, "useTabs": true, "singleQuote": true }' },
};
