package dev.drover.compatibility.suite;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.ServiceLoader;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapreduce.MRConfig;
import org.apache.hadoop.mapreduce.protocol.ClientProtocol;
import org.apache.hadoop.mapreduce.protocol.ClientProtocolProvider;

/** Claims the jobs of Hadoop's tests that name the local runner in their code. */
public final class AlwaysDrover extends ClientProtocolProvider {
  private final ClientProtocolProvider drover =
      ServiceLoader.load(ClientProtocolProvider.class).stream()
          .filter(provider -> provider.type().getName().startsWith("dev.drover.client."))
          .findFirst()
          .orElseThrow()
          .get();

  @Override
  public ClientProtocol create(Configuration configuration) throws IOException {
    configuration.set(MRConfig.FRAMEWORK_NAME, "drover");
    return drover.create(configuration);
  }

  @Override
  public ClientProtocol create(InetSocketAddress address, Configuration configuration)
      throws IOException {
    return create(configuration);
  }

  @Override
  public void close(ClientProtocol client) throws IOException {
    drover.close(client);
  }
}
