export const redrives = "SELECT 1";
