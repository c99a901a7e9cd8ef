package dev.drover.protocol.rpc;

import dev.drover.protocol.message.WorkerServiceGrpc;
import io.grpc.CallOptions;
import io.grpc.Channel;
import io.grpc.ClientCall;
import io.grpc.ClientInterceptor;
import io.grpc.Metadata;
import io.grpc.MethodDescriptor;
import io.grpc.stub.MetadataUtils;

/** What every call carries besides its message. */
final class Headers {
  static final Metadata.Key<String> PROTOCOL =
      Metadata.Key.of("drover-protocol", Metadata.ASCII_STRING_MARSHALLER);

  static final Metadata.Key<String> AUTHORIZATION =
      Metadata.Key.of("authorization", Metadata.ASCII_STRING_MARSHALLER);

  static final String BEARER = "Bearer ";

  private Headers() {}

  /** A service's version, which is raised whenever two releases could misunderstand each other. */
  static String protocolOf(MethodDescriptor<?, ?> method) {
    return WorkerServiceGrpc.SERVICE_NAME.equals(method.getServiceName()) ? "2" : "1";
  }

  static ClientInterceptor attaching(String token) {
    return new ClientInterceptor() {
      @Override
      public <Q, R> ClientCall<Q, R> interceptCall(
          MethodDescriptor<Q, R> method, CallOptions options, Channel next) {
        return MetadataUtils.newAttachHeadersInterceptor(of(token, protocolOf(method)))
            .interceptCall(method, options, next);
      }
    };
  }

  static Metadata of(String token, String protocol) {
    Metadata headers = new Metadata();
    headers.put(PROTOCOL, protocol);
    headers.put(AUTHORIZATION, BEARER + token);
    return headers;
  }
}
