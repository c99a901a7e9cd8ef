package dev.drover.protocol.rpc;

import io.grpc.Metadata;

/** What every call carries besides its message. */
public final class Headers {
  /** Raised whenever two releases could misunderstand each other. */
  public static final String CURRENT_PROTOCOL = "1";

  public static final Metadata.Key<String> PROTOCOL =
      Metadata.Key.of("drover-protocol", Metadata.ASCII_STRING_MARSHALLER);

  static final Metadata.Key<String> AUTHORIZATION =
      Metadata.Key.of("authorization", Metadata.ASCII_STRING_MARSHALLER);

  static final String BEARER = "Bearer ";

  private Headers() {}

  public static Metadata of(String token) {
    Metadata headers = new Metadata();
    headers.put(PROTOCOL, CURRENT_PROTOCOL);
    headers.put(AUTHORIZATION, BEARER + token);
    return headers;
  }
}
