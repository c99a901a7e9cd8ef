package dev.drover.protocol.rpc;

import dev.drover.protocol.security.Caller;
import dev.drover.protocol.security.CredentialRegistry;
import dev.drover.protocol.security.Role;
import dev.drover.protocol.settings.Installation;
import io.grpc.BindableService;
import io.grpc.Context;
import io.grpc.Contexts;
import io.grpc.Metadata;
import io.grpc.ServerCall;
import io.grpc.ServerCallHandler;
import io.grpc.ServerInterceptor;
import io.grpc.ServerInterceptors;
import io.grpc.ServerServiceDefinition;
import io.grpc.Status;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;

/** Refuses a call, before its message is read, unless its token, role and protocol are right. */
public final class Authentication implements ServerInterceptor {
  private static final Context.Key<Admission> ADMISSION = Context.key("admission");
  private static final String NOT_VALID =
      "The credential was revoked, or is for another cluster. Get a new one from 'drover"
          + " credentials issue'.";

  private record Admission(Caller caller, Supplier<Optional<Caller>> holder) {}

  private final CredentialRegistry registry;
  private final Set<Role> roles;

  private Authentication(CredentialRegistry registry, Set<Role> roles) {
    this.registry = registry;
    this.roles = roles;
  }

  public static ServerServiceDefinition protect(
      BindableService service, CredentialRegistry registry, Role... roles) {
    return ServerInterceptors.intercept(service, new Authentication(registry, Set.of(roles)));
  }

  /** Who made the call that this thread is serving. */
  public static Caller caller() {
    return admission().caller;
  }

  /** For a call that stays open: throws its refusal if its credential has since been revoked. */
  public static void requireStillValid() {
    if (admission().holder.get().isEmpty()) {
      throw Status.UNAUTHENTICATED.withDescription(NOT_VALID).asRuntimeException();
    }
  }

  private static Admission admission() {
    return Objects.requireNonNull(ADMISSION.get(), "Not inside a call to a protected service");
  }

  @Override
  public <Q, R> ServerCall.Listener<Q> interceptCall(
      ServerCall<Q, R> call, Metadata headers, ServerCallHandler<Q, R> next) {
    String authorization = headers.get(Headers.AUTHORIZATION);
    if (authorization == null || !authorization.startsWith(Headers.BEARER)) {
      return refuse(
          call,
          Status.UNAUTHENTICATED,
          "The call has no credential. Get one from 'drover credentials issue'.");
    }
    Supplier<Optional<Caller>> holder =
        registry.holderOf(authorization.substring(Headers.BEARER.length()));
    Caller caller = holder.get().orElse(null);
    if (caller == null) {
      return refuse(call, Status.UNAUTHENTICATED, NOT_VALID);
    }
    String protocol = headers.get(Headers.PROTOCOL);
    String spoken = Headers.protocolOf(call.getMethodDescriptor());
    if (!spoken.equals(protocol)) {
      return refuse(
          call,
          Status.FAILED_PRECONDITION,
          "The JobTracker speaks protocol version %s, and the caller version %s. Install Drover %s on the calling machine."
              .formatted(spoken, protocol, Installation.VERSION));
    }
    if (!roles.contains(caller.role())) {
      return refuse(
          call,
          Status.PERMISSION_DENIED,
          "The credential of %s has the role %s, which may not call %s."
              .formatted(
                  caller.name(),
                  caller.role().name().toLowerCase(Locale.ROOT),
                  call.getMethodDescriptor().getBareMethodName()));
    }
    return Contexts.interceptCall(
        Context.current().withValue(ADMISSION, new Admission(caller, holder)), call, headers, next);
  }

  private static <Q> ServerCall.Listener<Q> refuse(
      ServerCall<Q, ?> call, Status status, String reason) {
    call.close(status.withDescription(reason), new Metadata());
    return new ServerCall.Listener<>() {};
  }
}
