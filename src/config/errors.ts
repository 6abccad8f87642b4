/** A mistake in the config or on the command line, which only the user can mend. */
export class ConfigError extends Error {}
