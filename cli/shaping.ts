export const SHAPING = {};
