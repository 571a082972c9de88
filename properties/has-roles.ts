/** Whether the peers play different roles in a protocol, so that neither can stand for the other. */
export function hasRoles(has: (method: string) => boolean): boolean {
  return has('send') || has('position');
}
