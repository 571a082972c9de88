/**
 * Removes as much of a list as it can, in ever smaller chunks from the end.
 *
 * @param current The list as it now is, since one removal can take others with it.
 */
export async function removeChunks<Item>(
  current: () => readonly Item[],
  attempt: (remaining: Item[]) => Promise<boolean>,
): Promise<void> {
  for (let size = current().length; size > 0; size = size === 1 ? 0 : Math.ceil(size / 2)) {
    for (let end = current().length; end > 0; end = Math.min(end - size, current().length)) {
      const start = Math.max(0, end - size);
      await attempt(current().toSpliced(start, end - start));
    }
  }
}
