ramify_example(cube main.cpp scramble.cpp facelets.cpp)
