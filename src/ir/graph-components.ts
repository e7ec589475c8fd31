/** Tarjan's algorithm. A component comes after every component that it reaches. */
export function findStronglyConnectedComponents<Node>(
  nodes: Iterable<Node>,
  getSuccessors: (node: Node) => Iterable<Node>,
): Node[][] {
  const components: Node[][] = [];
  const stack: Node[] = [];
  /** The index of each visited node on the stack, or Infinity once it is in a component. */
  const indexes = new Map<Node, number>();
  function visit(node: Node): number {
    const index = stack.push(node) - 1;
    indexes.set(node, index);
    let lowLink = index;
    for (const successor of getSuccessors(node))
      lowLink = Math.min(lowLink, indexes.get(successor) ?? visit(successor));
    if (lowLink < index) return lowLink;
    const component = stack.splice(index);
    for (const member of component) indexes.set(member, Infinity);
    components.push(component);
    return Infinity;
  }
  for (const node of nodes) if (!indexes.has(node)) visit(node);
  return components;
}
