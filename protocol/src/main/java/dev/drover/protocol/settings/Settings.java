package dev.drover.protocol.settings;

import dev.drover.protocol.UserException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import javax.xml.stream.XMLInputFactory;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamReader;

/** The values of {@code drover-site.xml}, which has the form of Hadoop's site files. */
public record Settings(Map<String, String> values) {
  public Settings {
    values = Map.copyOf(values);
  }

  /** Reads a site file. A missing file means all defaults. */
  public static Settings load(Path file) {
    if (!Files.exists(file)) {
      return new Settings(Map.of());
    }
    XMLInputFactory factory = XMLInputFactory.newDefaultFactory();
    factory.setProperty(XMLInputFactory.SUPPORT_DTD, false);
    try (InputStream in = Files.newInputStream(file)) {
      return new Settings(read(factory.createXMLStreamReader(in)));
    } catch (IOException | XMLStreamException e) {
      throw new UserException(
          "Cannot read "
              + file
              + ": "
              + String.valueOf(e.getMessage()).replace('\n', ' ')
              + " Correct the file and try again.",
          e);
    }
  }

  public <T> T get(Setting<T> setting) {
    String value = values.getOrDefault(setting.key(), setting.defaultText());
    try {
      return setting.parser().apply(value);
    } catch (IllegalArgumentException e) {
      throw new UserException(
          "The setting %s is '%s'; expected %s. Correct it in drover-site.xml."
              .formatted(setting.key(), value.replace('\n', ' '), setting.expected()),
          e);
    }
  }

  public boolean isSet(Setting<?> setting) {
    return values.containsKey(setting.key());
  }

  public Settings with(Setting<?> setting, Object value) {
    Map<String, String> changed = new HashMap<>(values);
    changed.put(setting.key(), value.toString());
    return new Settings(changed);
  }

  private static Map<String, String> read(XMLStreamReader xml) throws XMLStreamException {
    Map<String, String> values = new HashMap<>();
    xml.nextTag();
    requireElement(xml, "configuration");
    while (xml.nextTag() == XMLStreamReader.START_ELEMENT) {
      requireElement(xml, "property");
      Map<String, String> fields = new HashMap<>();
      for (int index = 0; index < xml.getAttributeCount(); index++) {
        fields.put(xml.getAttributeLocalName(index), xml.getAttributeValue(index).strip());
      }
      while (xml.nextTag() == XMLStreamReader.START_ELEMENT) {
        fields.put(xml.getLocalName(), xml.getElementText().strip());
      }
      String name = fields.get("name");
      String value = fields.get("value");
      if (name == null || value == null) {
        throw new XMLStreamException("A <property> needs <name> and <value>.", xml.getLocation());
      }
      // As in Hadoop, an empty value means the default.
      if (!value.isEmpty()) {
        // Drover's keys are all in lower case. Some of Hadoop's are not, and it heeds their case.
        String lowerCase = name.toLowerCase(Locale.ROOT);
        values.put(lowerCase.startsWith("drover.") ? lowerCase : name, value);
      }
    }
    // Reading on finds a property that was pasted after the end.
    while (xml.hasNext()) {
      xml.next();
    }
    return values;
  }

  private static void requireElement(XMLStreamReader xml, String name) throws XMLStreamException {
    if (!xml.getLocalName().equals(name)) {
      throw new XMLStreamException(
          "Expected <" + name + ">, not <" + xml.getLocalName() + ">.", xml.getLocation());
    }
  }
}
