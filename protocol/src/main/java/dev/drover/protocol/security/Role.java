package dev.drover.protocol.security;

/** What the holder of a credential may do. */
public enum Role {
  /** Submits jobs, controls anyone's, and manages workers. */
  ADMIN,
  /** Submits jobs, and sees and controls their own. */
  USER,
  /** Takes tasks and reports on them. */
  WORKER
}
