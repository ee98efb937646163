/** Each kind of failure, with the HTTP status that reports it. */
export const STATUS_BY_KIND = {
  /** The request, spec or setting is wrong; the same input will fail again. */
  invalid: 400,
  unauthorized: 401,
  forbidden: 403,
  "not-found": 404,
  /** The thing exists already, or is no longer as the caller last saw it. */
  conflict: 409,
  "too-large": 413,
  /** A fault in Weir, or a failure that nothing recognised. */
  internal: 500,
  /** A server refused Weir's own login or rights. */
  refused: 502,
  /** An outage or overload; the same call may work later. */
  unavailable: 503,
} as const;

export type ErrorKind = keyof typeof STATUS_BY_KIND;

/** A failure whose message is fit to show: it gives the cause and the remedy, and no secret. */
export class WeirError extends Error {
  override readonly name = "WeirError";

  constructor(
    readonly kind: ErrorKind,
    message: string,
    options?: ErrorOptions,
  ) {
    super(message, options);
  }
}

/** Not `instanceof`: route handlers are bundled apart and have their own copy of the class. */
export function isWeirError(error: unknown): error is WeirError {
  return error instanceof Error && error.name === "WeirError";
}

export function kindOf(error: unknown): ErrorKind {
  return isWeirError(error) ? error.kind : "internal";
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
