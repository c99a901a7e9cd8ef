package dev.drover.client.connection;

import dev.drover.protocol.settings.ClientSettings;
import dev.drover.protocol.settings.ClusterSettings;
import dev.drover.protocol.settings.Installation;
import dev.drover.protocol.settings.Setting;
import dev.drover.protocol.settings.Settings;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.CodeSource;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.conf.Configuration;

/** The folders and settings by which a client finds its cluster. */
public record Site(Installation installation, Settings settings) {
  public static Site fromEnvironment() {
    Installation installation = Installation.fromEnvironment();
    return new Site(installation, Settings.load(installation.siteFile()));
  }

  /** A job's configuration overrides the site file, and may name other folders. */
  public static Site of(Configuration conf) {
    Installation usual = Installation.fromEnvironment();
    Path home = folder(conf, Installation.HOME_KEY, home(usual));
    boolean usualConf = usual.conf().equals(usual.home().resolve("conf"));
    Installation installation =
        new Installation(
            home,
            folder(conf, Installation.CONF_KEY, usualConf ? home.resolve("conf") : usual.conf()),
            folder(conf, Installation.DATA_KEY, usual.data()));
    Settings settings = Settings.load(installation.siteFile());
    List<Setting<?>> overridable = new ArrayList<>(ClientSettings.ALL);
    overridable.add(ClusterSettings.JOBTRACKER_ADDRESS);
    for (Setting<?> setting : overridable) {
      String value = conf.getTrimmed(setting.key());
      if (value != null) {
        settings = settings.with(setting, value);
      }
    }
    return new Site(installation, settings);
  }

  private static Path folder(Configuration conf, String key, Path otherwise) {
    String value = conf.getTrimmed(key, "");
    return value.isEmpty() ? otherwise : Path.of(value).toAbsolutePath();
  }

  /** A stock Hadoop client knows only the client jar, which may still be in its installation. */
  private static Path home(Installation usual) {
    CodeSource source = Site.class.getProtectionDomain().getCodeSource();
    if (isHome(usual.home()) || source == null) {
      return usual.home();
    }
    try {
      Path folder = Path.of(source.getLocation().toURI());
      while (folder != null && !isHome(folder)) {
        folder = folder.getParent();
      }
      return folder == null ? usual.home() : folder;
    } catch (URISyntaxException e) {
      return usual.home();
    }
  }

  static boolean isHome(Path folder) {
    return Files.exists(folder.resolve("bin/jvm/daemon.args"));
  }
}
