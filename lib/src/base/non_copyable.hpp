#pragma once

namespace nusselt {

class NonCopyable {
public:
    NonCopyable() = default;
    NonCopyable(const NonCopyable&) = delete;
    NonCopyable& operator=(const NonCopyable&) = delete;
};

class Polymorphic : NonCopyable {
public:
    virtual ~Polymorphic() = default;
};

}  // namespace nusselt
