package org.apache.hadoop.mapred;

import org.apache.hadoop.conf.Configuration;

/**
 * Takes the place of the class through which Hadoop's tests start a small YARN cluster. It starts
 * nothing: every configuration in the suite's JVM already leads to Drover.
 */
public final class MiniMRClientClusterFactory {
  private MiniMRClientClusterFactory() {}

  public static MiniMRClientCluster create(
      Class<?> caller, int workers, Configuration configuration) {
    return new RunningCluster(configuration);
  }

  public static MiniMRClientCluster create(
      Class<?> caller, String name, int workers, Configuration configuration) {
    return new RunningCluster(configuration);
  }

  private record RunningCluster(Configuration configuration) implements MiniMRClientCluster {
    @Override
    public void start() {}

    @Override
    public void restart() {}

    @Override
    public void stop() {}

    @Override
    public Configuration getConfig() {
      return configuration;
    }
  }
}
