"""Growing trees and predicting with them, on the native engine."""
