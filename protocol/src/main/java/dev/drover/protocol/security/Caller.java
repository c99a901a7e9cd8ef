package dev.drover.protocol.security;

/** Who presented a valid token. The name is the owner of the jobs that they submit. */
public record Caller(String name, Role role) {
  /** Whether this caller may see the details and logs of, and control, a job with this owner. */
  public boolean mayControl(String owner) {
    return role == Role.ADMIN || (role == Role.USER && name.equals(owner));
  }
}
