/** What Next passes to a page or layout under `[name]`. */
export interface NamedRoute {
  params: Promise<{ name: string }>;
}

/** Next hands the segment over still encoded in some places, and decoded in others. */
export function decodeName(segment: string): string {
  try {
    return decodeURIComponent(segment);
  } catch {
    return segment;
  }
}

export const nameOf = async ({ params }: NamedRoute) => decodeName((await params).name);

export const titleFromName = async (route: NamedRoute) => ({ title: await nameOf(route) });
