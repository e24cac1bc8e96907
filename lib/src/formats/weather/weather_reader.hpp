#pragma once

#include "formats/text/table_reader.hpp"

#include <nusselt/weather.hpp>

#include <map>

namespace nusselt::io {

/// What the readers of weather share: fields, the order of records, gaps and warnings. All of it throws Error
/// (bad_input) with the line.
class WeatherReader {
public:
    /// The text must outlive this.
    WeatherReader(const std::filesystem::path& file, std::string_view text, const WeatherOptions& options)
        : file_(file), reader_(file, text), options_(options) {}

protected:
    /// Splits the next line that has any.
    bool next_fields();
    [[nodiscard]] std::optional<double> value_of(std::size_t field) const;
    [[nodiscard]] double number(std::size_t field, std::string_view name, double low, double high) const;
    [[nodiscard]] int whole(std::size_t field, std::string_view name, int low, int high) const;
    /// These two give nothing for a missing value.
    std::optional<double> radiation(std::size_t field, std::string_view name);
    [[nodiscard]] std::optional<double> dew_point(std::size_t field) const;

    /// Of the next record, which lies in the hour that ends at this one.
    LocalTime middle_of(const LocalTime& day, int hour);
    void add(WeatherStep step, std::optional<double> global, std::optional<double> direct,
             std::optional<double> diffuse);
    void warn(std::string_view text);
    Weather finish();

    std::filesystem::path file_;
    TextReader reader_;
    WeatherOptions options_;
    Fields fields_;
    Weather weather_;
    std::optional<double> stated_time_offset_;
    char separator_ = 0;
    int per_hour_ = 1;
    int part_ = 0;  ///< Of its hour, for the last record.

private:
    void check_order(int place, int year);
    void note(std::string_view oddity) { oddities_[oddity].push_back(reader_.line_number()); }

    int place_ = 0;
    double global_sum_ = 0;
    double sum_of_parts_ = 0;
    std::size_t daytime_steps_ = 0;
    std::size_t unknown_steps_ = 0;
    std::map<std::string_view, std::vector<std::size_t>> oddities_;
};

Weather read_epw_text(const std::filesystem::path& file, std::string_view text,
                      const WeatherOptions& options);
Weather read_tmy3(const std::filesystem::path& file, std::string_view text, const WeatherOptions& options);
Weather read_wea(const std::filesystem::path& file, std::string_view text, const WeatherOptions& options);

}  // namespace nusselt::io
