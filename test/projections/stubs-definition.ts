/** A definition with one manual projection and one manual persistence rule. */
export const definition = `
  generate: { targets: [typescript] }
  events:
    turn_done: { payload: { ok: boolean }, persistence: manual, projection: { to: [done, ask], manual: true } }
  serverNotifications:
    done: { params: { turnId: string } }
    other: {}
  serverRequests:
    ask: { result: {}, wait: block }
`;
