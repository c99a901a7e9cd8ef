package dev.drover.patches.hadoop;

import dev.drover.patches.build.Patch;
import dev.drover.patches.support.ParsedDefaults;
import java.net.URL;
import java.util.HashMap;
import java.util.Map;
import java.util.Properties;
import org.apache.hadoop.conf.Configuration;
import org.jspecify.annotations.Nullable;

/**
 * Takes Hadoop's defaults from {@link ParsedDefaults}, where each new configuration parsed them.
 */
@Patch("org.apache.hadoop.conf.Configuration")
abstract class ConfigurationPatch {
  @Patch.Existing
  abstract @Nullable URL getResource(String name);

  @Patch.Existing
  abstract void readTagFromConfig(String tags, String key, @Nullable String value, String[] source);

  @Patch.Existing
  abstract void loadProperty(
      Properties properties,
      String resourceName,
      String key,
      @Nullable String value,
      boolean isFinal,
      String[] source);

  @Patch.Existing
  abstract Properties getProps();

  @Patch.Existing
  abstract @Nullable String get(String name);

  /** Opening an input file asks this twice, and Hadoop copies all properties each time. */
  @Patch.Replace
  Map<String, @Nullable String> getPropsWithPrefix(String prefix) {
    Map<String, @Nullable String> found = new HashMap<>();
    for (Object key : getProps().keySet()) {
      if (key instanceof String name && name.startsWith(prefix)) {
        found.put(name.substring(prefix.length()), get(name));
      }
    }
    return found;
  }

  @Patch.Original("loadResource")
  native @Nullable ConfigurationResourcePatch parseResource(
      Properties properties, ConfigurationResourcePatch resource, boolean quiet);

  @Patch.Replace
  @Nullable ConfigurationResourcePatch loadResource(
      Properties properties, ConfigurationResourcePatch resource, boolean quiet) {
    if (!(resource.getResource() instanceof String name) || !name.endsWith("-default.xml")) {
      return parseResource(properties, resource, quiet);
    }
    URL url = getResource(name);
    if (url == null && quiet) {
      return null;
    }
    String[] fields = url == null ? null : ParsedDefaults.find(url);
    if (fields == null) {
      return parseResource(properties, resource, quiet);
    }
    String[] source = {resource.getName()};
    for (int i = 0; i < fields.length; i += ParsedDefaults.FIELDS) {
      if (Configuration.isDeprecated(fields[i])) {
        // Hadoop's parser renames it. Loading the earlier properties again changes nothing.
        return parseResource(properties, resource, quiet);
      }
      String value = fields[i + 1].isEmpty() ? null : fields[i + 1];
      if (!fields[i + 3].isEmpty()) {
        readTagFromConfig(fields[i + 3], fields[i], value, source);
      }
      loadProperty(properties, source[0], fields[i], value, fields[i + 2].equals("true"), source);
    }
    return null;
  }
}
