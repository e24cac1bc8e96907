#pragma once

#include <nusselt/nusselt.hpp>

#include <optional>

namespace nusselt::cli {

enum class Command { factors, sky, doctor };

struct Arguments {
    Command command = Command::factors;
    std::vector<std::filesystem::path> scenes;
    std::optional<std::filesystem::path> output;
    std::optional<std::filesystem::path> sensors;
    std::optional<std::filesystem::path> report;
    std::vector<std::string> devices;  ///< The ranks of each machine take these in turn.
    SceneOptions scene;
    EngineOptions engine;
    FactorOptions factors;
    SkyDome dome;
    bool json = false;
    double timeout = 60;  ///< Seconds for each of the doctor's trials.
};

/// Gives nothing if help or the version was asked for, and has been printed. Throws Error for bad usage.
std::optional<Arguments> parse_arguments(std::vector<std::string> words);

}  // namespace nusselt::cli
