package dev.drover.client.provider;

import java.net.InetSocketAddress;
import java.util.Locale;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapreduce.MRConfig;
import org.apache.hadoop.mapreduce.protocol.ClientProtocol;
import org.apache.hadoop.mapreduce.protocol.ClientProtocolProvider;
import org.jspecify.annotations.Nullable;

/**
 * Serves {@code mapreduce.framework.name=drover}. Hadoop hides whatever {@code create} throws
 * behind a message of its own, so errors wait for the client's first call.
 */
public final class DroverProvider extends ClientProtocolProvider {
  public static final String NAME = "drover";

  private static volatile @Nullable JobListener launcher;

  /** Makes this JVM {@code bin/drover}'s, where only a job that asks for it runs locally. */
  public static void takeOver(JobListener listener) {
    launcher = listener;
  }

  @Override
  public @Nullable ClientProtocol create(Configuration conf) {
    JobListener listener = launcher;
    String framework = conf.getTrimmed(MRConfig.FRAMEWORK_NAME, "").toLowerCase(Locale.ROOT);
    if (listener == null && !framework.equals(NAME)) {
      return null;
    }
    if (listener != null && asksForLocal(conf, framework)) {
      listener.runsLocally();
      return null;
    }
    conf.set(MRConfig.FRAMEWORK_NAME, NAME);
    return new DroverClient(conf, listener);
  }

  /** The address is ignored, as YARN ignores it: old jars pass that of a long-gone JobTracker. */
  @Override
  public @Nullable ClientProtocol create(InetSocketAddress address, Configuration conf) {
    return create(conf);
  }

  /** Connections are shared, and last as long as the JVM. */
  @Override
  public void close(ClientProtocol client) {}

  /** Resources on the class path are the site's; a file given by its path is the caller's. */
  private static boolean asksForLocal(Configuration conf, String framework) {
    String[] sources = conf.getPropertySources(MRConfig.FRAMEWORK_NAME);
    return framework.equals(MRConfig.LOCAL_FRAMEWORK_NAME)
        && (sources == null || !sources[sources.length - 1].matches("\\w+-(site|default)\\.xml"));
  }
}
