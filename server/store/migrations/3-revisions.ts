export const revisions = "SELECT 1";
