package dev.drover.protocol.settings;

import java.util.List;
import java.util.stream.Stream;

/** Every setting there is, for checking a site file and the manual against. */
public final class AllSettings {
  public static final List<Setting<?>> LIST =
      Stream.of(
              ClusterSettings.ALL,
              JobTrackerSettings.ALL,
              TaskTrackerSettings.ALL,
              ClientSettings.ALL)
          .<Setting<?>>flatMap(List::stream)
          .toList();

  private AllSettings() {}
}
