package dev.drover.patches.build;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.drover.patches.support.ParsedDefaults;
import java.io.IOException;
import java.io.InputStream;
import java.net.JarURLConnection;
import java.net.URL;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import javax.xml.stream.XMLInputFactory;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamReader;

/** Makes the files that {@link ParsedDefaults} reads. */
final class DefaultsParser {
  static final String FOLDER = ParsedDefaults.class.getPackageName().replace('.', '/');

  private DefaultsParser() {}

  /** Returns each file's content by its name in {@link #FOLDER}. */
  static Map<String, byte[]> parseAll() throws IOException, XMLStreamException {
    Map<String, byte[]> files = new HashMap<>();
    for (String name : List.of("core-default.xml", "mapred-default.xml", "yarn-default.xml")) {
      URL url = DefaultsParser.class.getClassLoader().getResource(name);
      if (url == null) {
        throw new IllegalStateException("Hadoop has no " + name + ".");
      }
      JarURLConnection connection = (JarURLConnection) url.openConnection();
      try (InputStream in = connection.getInputStream()) {
        files.put(ParsedDefaults.fileName(connection.getJarEntry()), parse(in).getBytes(UTF_8));
      }
    }
    return files;
  }

  private static String parse(InputStream in) throws XMLStreamException {
    XMLStreamReader xml = XMLInputFactory.newDefaultFactory().createXMLStreamReader(in);
    StringBuilder text = new StringBuilder();
    Map<String, String> property = new HashMap<>();
    List<String> fields = List.of("name", "value", "final", "tag");
    while (xml.hasNext()) {
      xml.next();
      if (xml.isStartElement() && fields.contains(xml.getLocalName())) {
        property.put(xml.getLocalName(), xml.getElementText());
      } else if (xml.isEndElement() && xml.getLocalName().equals("property")) {
        property.computeIfPresent("name", (field, name) -> name.trim());
        for (String field : fields) {
          text.append(property.getOrDefault(field, "")).append(ParsedDefaults.FIELD_END);
        }
        property.clear();
      }
    }
    return text.toString();
  }
}
