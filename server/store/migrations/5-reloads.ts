export const reloads = "SELECT 1";
