#include "formats/weather/weather_reader.hpp"

namespace nusselt {

Weather read_weather(const std::filesystem::path& file, const WeatherOptions& options) {
    const std::string text = io::read_text(file);
    if (io::extension_of(file) == ".wea") return io::read_wea(file, text, options);
    // A spreadsheet saves either of the others as .csv.
    const std::size_t start = std::min(text.find_first_not_of(" \t\r\n,;\""), text.size());
    const bool is_epw = io::extension_of(file) == ".epw" || lower_case(text.substr(start, 8)) == "location";
    return (is_epw ? io::read_epw_text : io::read_tmy3)(file, text, options);
}

}  // namespace nusselt
