/** @type {import("next").NextConfig} */
export default {
  poweredByHeader: false,
  agentRules: false,
  images: { unoptimized: true },
  // `npm test` runs tsc by itself, so an install need not wait for it.
  typescript: { ignoreBuildErrors: true },
};
