#include "viewer.hpp"

#include <iostream>

int main(int count, char** words) {
    using namespace nusselt;
    try {
        if (const auto arguments = cli::parse_viewer_arguments({words + 1, words + count}))
            view::with_viewer(*arguments, &view::Viewer::run);
        return 0;
    } catch (const Error& error) {
        std::cerr << "error: " << error.what() << '\n';
        return error.code() == ErrorCode::bad_input ? 2 : 3;
    } catch (const std::exception& error) {
        std::cerr << "error: " << error.what() << '\n';
        return 1;
    }
}
