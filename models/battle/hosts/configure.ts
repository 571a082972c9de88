/** Writes those settings that name a field of the fragment, and passes over the rest. */
export function configure<Fields extends object>(
  fragment: Fields,
  settings: NoInfer<Partial<Fields>>,
): void {
  for (const name in settings) {
    const value = settings[name];
    if (value !== undefined && name in fragment) fragment[name] = value;
  }
}
