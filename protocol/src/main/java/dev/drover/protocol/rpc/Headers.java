package dev.drover.protocol.rpc;

import io.grpc.Metadata;

/** What every call carries besides its message. */
final class Headers {
  /** Raised whenever two releases could misunderstand each other. */
  static final String CURRENT_PROTOCOL = "1";

  static final Metadata.Key<String> PROTOCOL =
      Metadata.Key.of("drover-protocol", Metadata.ASCII_STRING_MARSHALLER);

  static final Metadata.Key<String> AUTHORIZATION =
      Metadata.Key.of("authorization", Metadata.ASCII_STRING_MARSHALLER);

  static final String BEARER = "Bearer ";

  private Headers() {}

  static Metadata of(String token) {
    Metadata headers = new Metadata();
    headers.put(PROTOCOL, CURRENT_PROTOCOL);
    headers.put(AUTHORIZATION, BEARER + token);
    return headers;
  }
}
